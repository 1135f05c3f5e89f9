"""What the commands print: lines of text, and the same facts as JSON."""
