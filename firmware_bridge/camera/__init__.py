"""The camera shoe."""

import os

# Our matrices are tiny. NumPy's threads would only wait for each other, and on a busy Pi for long.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
