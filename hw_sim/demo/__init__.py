"""A whole simulated table in the browser. The live controller serves none of it."""
