# Lets the job's servers lock its rooms.

namespace "default" {
  variables {
    path "millpond/rooms/*" {
      capabilities = ["read", "write", "destroy"]
    }
  }
}
