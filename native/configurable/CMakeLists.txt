target_sources(core PRIVATE arithmetic.cpp elgamal.cpp multiply.cpp rsa.cpp)
