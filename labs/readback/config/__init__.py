"""What users write in YAML, checked. Nothing here imports a model library."""
