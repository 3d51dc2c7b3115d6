id: round5-cpu
extends: round5
languages: [en]
systems: [talker, talker-greedy]
asrs: [wav2vec2, whisper-tiny]
