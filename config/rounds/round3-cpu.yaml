id: round3-cpu
extends: round3
languages: [en]
systems:
  - talker-greedy
  - {name: talker, seeds: [42, 43]}
asrs: [wav2vec2, whisper-tiny]
