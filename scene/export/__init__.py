"""Writes a character and its clips for a game, from a copy that is made for the purpose.

In: an armature, live or with actions, and `export.ExportOptions`.
Out: .glb or .fbx files, and if asked a list of clips and a preview (`export.ExportResult`).
"""
