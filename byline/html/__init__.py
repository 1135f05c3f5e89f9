"""Parse HTML, and turn it into text. Every reader of web pages starts here."""
