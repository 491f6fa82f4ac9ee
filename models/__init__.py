"""The models, and the contract that they are written against. README.md lists them."""
