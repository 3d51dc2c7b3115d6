# The recipe of data/weights/talker.safetensors.
model: talker
wordnet: /usr/share/wordnet  # where Debian's wordnet-base puts it
sentences: 25000
codes: 4096
steps: 4000
ids_per_batch: 2500
rate: 0.003
seed: 0
checkpoint_every: 200
