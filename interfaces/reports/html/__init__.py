"""The HTML report and dossier, and the parts that the web pages share with them."""
