"""What the trained models share: model files, feature hashing, and linear and tree scoring."""
