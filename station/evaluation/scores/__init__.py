"""Other systems' scores: `files` reads them, `matching` lines them up, `benchmark` fuses them."""
