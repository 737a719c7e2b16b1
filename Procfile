web: hunkwise serve
worker: hunkwise worker
