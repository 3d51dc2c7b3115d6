whole: {}
segment: {rule: punctuation}
packed: {rule: packed}
whole768: {cap: 768}
whole192: {cap: 192}
segment192: {rule: punctuation, cap: 192}

# Round 4's names for whole768 and whole192. The system decides how to decode, and the round the seed.
greedy768: {cap: 768}
greedy192: {cap: 192}
sample42_768: {cap: 768}
