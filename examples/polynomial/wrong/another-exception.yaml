fails: [degree]
replace: {"std::domain_error": "std::runtime_error"}
