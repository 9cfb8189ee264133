from scripts.published.files import ROOT, contents

for path, text in contents().items():
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
    print(path.relative_to(ROOT))
