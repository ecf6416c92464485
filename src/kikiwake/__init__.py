"""Find Japanese words that sound alike, and measure any ranker with plain metric functions."""

import lazy_loader

# The public names are listed in __init__.pyi and imported on first use, to keep start-up quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
