id: heldout
title: The talker beside its teacher, on paragraphs that played no part in training or tuning
texts: heldout
systems:
  - talker
  - talker-greedy
  - {name: piper, routes: [whole]}
routes: [whole768]
asrs: [whisper-base, wav2vec2]
analysis: ../../workflow/rounds/heldout.smk
