id: bilingual
title: Does Kokoro say a long text better whole or in pieces, in English and in Chinese?
texts: [english, chinese]
systems: [kokoro]
routes: [whole, segment]
asrs:
  en: [whisper-small, wav2vec2]
  zh: [whisper-small, whisper-tiny]
showcases: [en01_time, zh01_time]
