"""The bridge between Blender and the core: it reads the scene, keeps caches and writes poses."""
