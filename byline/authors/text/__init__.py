"""Prepare a page's text so that one pattern can read names in every script and markup."""
