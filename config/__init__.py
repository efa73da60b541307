"""Settings and deployment files, installed as the package doorcard_config."""
