id: quickstart
title: Does a lower cap, or cutting at punctuation, change what the talker says?
texts: [english, regression]
systems: [talker]
routes: [whole768, whole192, segment192]
asrs: [whisper-base, wav2vec2]
rules: [spoken, standard, numbers]
