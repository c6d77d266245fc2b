target_sources(core PRIVATE koblitz.cpp oaep.cpp rsa_key.cpp)
