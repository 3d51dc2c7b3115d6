talker:
  kind: talker
  weights: ../data/weights/talker.safetensors

talker-greedy:
  kind: talker
  weights: ../data/weights/talker.safetensors
  temperature: 0

piper:
  kind: piper
  voice: en_US-ljspeech-medium
