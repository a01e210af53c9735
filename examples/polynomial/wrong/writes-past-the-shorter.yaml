fails: [sum]
replace: {"    sum.resize(std::max(terms.size(), other.terms.size()));\n": ""}
