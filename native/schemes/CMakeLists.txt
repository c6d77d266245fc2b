add_to_core(base koblitz.cpp oaep.cpp rsa_key.cpp)
