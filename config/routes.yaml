whole: {}
segment: {rule: punctuation}
packed: {rule: packed}
whole768: {cap: 768}
whole192: {cap: 192}
segment192: {rule: punctuation, cap: 192}
merged192: {rule: merge-short, cap: 192}
fallback768: {cap: 768, fallback: {rule: punctuation, cap: 192}}
retry192: {rule: punctuation, cap: 192, retries: 1}

# For block flow models.
fixed32: {blocks: {size: 32}}
fixed16: {blocks: {size: 16}}
tcdbi: {blocks: {strategy: tcdbi}}
# Controls for tcdbi: a fixed block at its compute, its cuts at random, and no new context.
equal-compute: {blocks: {strategy: smaller}}
random-cuts: {blocks: {strategy: random}}
resample: {blocks: {strategy: resample}}

# Round 4's names for whole768 and whole192. The system decides how to decode, and the round the seed.
greedy768: {cap: 768}
greedy192: {cap: 192}
sample42_768: {cap: 768}
