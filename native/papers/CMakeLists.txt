add_to_core(methods arithmetic.cpp elgamal.cpp multiply.cpp rsa.cpp)
