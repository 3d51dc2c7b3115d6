id: development
title: The talker's temperature, on the texts that are kept for tuning
texts: development
systems:
  - talker
  - {name: talker-0.4, like: talker, temperature: 0.4}
  - {name: talker-1.0, like: talker, temperature: 1.0}
  - {name: piper, routes: [whole]}
routes: [whole768]
asrs: [whisper-base]
