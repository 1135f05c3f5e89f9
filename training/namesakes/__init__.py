"""Train the model that tells namesakes apart."""
