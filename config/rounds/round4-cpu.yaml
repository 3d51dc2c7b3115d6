id: round4-cpu
extends: round4
languages: [en]
systems:
  - {name: talker-greedy, routes: [greedy768, greedy192]}
  - {name: talker, routes: [sample42_768], seeds: [42]}
asrs: [wav2vec2, whisper-tiny]
reproduces: round3-cpu
