id: development-merge
title: How short a piece may be under `merge-short`, on the texts that are kept for tuning
texts: development
systems: [talker]
routes:
  - segment192
  - {name: shortest3, like: merged192, shortest: {en: 3}}
  - {name: shortest5, like: merged192, shortest: {en: 5}}
  - {name: shortest8, like: merged192, shortest: {en: 8}}
  - {name: shortest10, like: merged192, shortest: {en: 10}}
seeds: [1, 2]
asrs: [whisper-base, wav2vec2]
