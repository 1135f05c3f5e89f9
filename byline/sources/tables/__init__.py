"""Read a table from delimited text, a workbook or HTML, whatever the table holds."""
