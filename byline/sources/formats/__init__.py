"""Read the files of papers that users export or type. Each format has one module."""
