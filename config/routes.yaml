whole: {}
segment: {rule: punctuation}
packed: {rule: packed}
whole768: {cap: 768}
whole192: {cap: 192}
segment192: {rule: punctuation, cap: 192}
