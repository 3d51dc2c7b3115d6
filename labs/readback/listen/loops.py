"""What a decoder that is caught in a loop writes."""

import re

# Ten or more of one short stretch in a row; digits aside, since 10000000000 is a number.
LOOP = re.compile(r"(?!\d{2})(.{1,60}?)\1{9,}", re.DOTALL)
