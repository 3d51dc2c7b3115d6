"""Did a text-to-speech system say the whole text, stop in time, and at what cost?"""
