id: round6-cpu
extends: round6
languages: [en]
systems:
  - {name: talker, seeds: [1, 2]}
  - {name: talker-greedy, first: 4}
asrs: [whisper-base, wav2vec2]
