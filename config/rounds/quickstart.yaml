id: quickstart
title: Does a lower cap, cutting at punctuation, or redoing unsure frames change what is said?
texts: [english, regression]
systems:
  - talker
  - {name: blockflow, routes: [fixed32, tcdbi]}
routes: [whole768, whole192, segment192]
asrs: [whisper-base, wav2vec2]
rules: [spoken, standard, numbers]
