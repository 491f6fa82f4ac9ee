"""The tuned models, which aim at speed."""
