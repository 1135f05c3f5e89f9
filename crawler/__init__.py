"""The Scrapy project, which is the only code that fetches from the network."""
