"""Gives a `main` to a C++ or Java class that was written for an online judge such as LeetCode."""

import re

from queenslab.runners.loading.braced import Method

JAVA_MAIN = "QueenslabMain"

# A judge supplies the standard library. The source keeps its line numbers.
_CPP_HEADERS = "algorithm array bitset cmath cstring functional iostream map numeric set string"
_CPP_HEADERS += " unordered_map unordered_set vector"
_CPP_MAIN = """
template <class T> void queenslab_show(const T &value) { std::cout << value << ' '; }
template <class T> void queenslab_show(const std::vector<T> &values) {
    std::cout << '[';
    for (const T &each : values) queenslab_show(each);
    std::cout << ']';
}
int main(int, char **arguments) { queenslab_show((new %s())->%s(std::stoi(arguments[1]))); }
"""
_JAVA_MAIN = """
class %s {
    public static void main(String[] arguments) throws Exception {
        Object[] answer = {new %s().%s(Integer.parseInt(arguments[0]))};
        String text = java.util.Arrays.deepToString(answer);
        System.out.println(text.substring(1, text.length() - 1));
    }
}
"""


def cpp_program(source: str, method: Method) -> str:
    headers = "".join(f"#include <{name}>\n" for name in _CPP_HEADERS.split())
    start = f"{headers}using namespace std;\n#define main its_own_main\n#line 1\n"
    return f"{start}{source}\n#undef main\n{_CPP_MAIN % method}"


def java_program(source: str, method: Method) -> str:
    package = re.search(r"(?m)^\s*package\s+[\w.]+\s*;", source)
    start = package.end() if package else 0
    imports = "import java.util.*; import java.util.stream.*;"
    return f"{source[:start]}{imports}{source[start:]}\n{_JAVA_MAIN % (JAVA_MAIN, *method)}"
