add_to_core(base koblitz.cpp oaep.cpp pss.cpp rsa_key.cpp)
