"""The pipeline that a competent engineer would write with Scrapy and RQ, as a baseline.

Scrapy's defaults at INFO level with its duplicate filter, an ORM commit for each item, and one RQ
job for each page under `SimpleWorker`, which does not fork. The extractor is Byline's.
"""
