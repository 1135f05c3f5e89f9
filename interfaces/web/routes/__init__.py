"""One router a subject. `interfaces.web.app` lists them."""
