"""What the tests share: an oracle, puzzle strategies, and ways to run the product."""
