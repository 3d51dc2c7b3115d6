id: heldout
title: Our models beside their teacher, on paragraphs that played no part in training or tuning
texts: heldout
systems:
  - talker
  - talker-greedy
  - {name: blockflow, routes: [fixed32, tcdbi]}
  - {name: piper, routes: [whole]}
routes: [whole768]
asrs: [whisper-base, wav2vec2]
analysis: ../../workflow/rounds/heldout.smk
