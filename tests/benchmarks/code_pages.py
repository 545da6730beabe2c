"""How often a small table in one of Windows's code pages is read as it was typed.

python tests/benchmarks/code_pages.py [SEED]
"""

import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from reference_tree import InputError, summarise

TABLES_PER_PAGE = 80
ENGLISH = "age city colour result"

# By code page, for each language: the header, then the words of its three columns of names.
LANGUAGES = {
    "cp1250": [
        "wiek miasto kolor wynik|Łódź Kraków Gdańsk Poznań Wrocław Toruń Lublin"
        "|żółty biały czarny różowy brązowy zielony|zły dobry średni słaby świetny",
        "věk město barva výsledek|Praha Plzeň Děčín Třebíč Přerov Zlín Brno"
        "|žlutá bílá černá růžová hnědá zelená|špatný dobrý střední slabý výborný",
        "életkor város szín eredmény|Győr Pécs Gödöllő Kecskemét Szeged Siófok"
        "|sárga fehér fekete zöld szürke kék|rossz jó közepes gyenge kitűnő",
    ],
    "cp1251": [
        "возраст город цвет итог|Москва Казань Пермь Омск Тверь Самара Уфа"
        "|жёлтый белый чёрный красный синий зелёный|да нет плохо хорошо отлично",
        "вік місто колір підсумок|Київ Львів Одеса Харків Суми Рівне"
        "|жовтий білий чорний червоний синій зелений|так ні погано добре відмінно",
    ],
    "cp1252": [
        "Größe Stadt Farbe Ergebnis|München Köln Düsseldorf Gießen Lübeck Bonn"
        "|grün weiß gelb türkis rötlich blau|gut mäßig schlecht genügend ungültig",
        "âge ville couleur résultat|Orléans Besançon Nîmes Béziers Genève Lyon"
        "|doré crème rouge argenté bleu foncé|élevé faible moyen refusé accepté",
        "edad ciudad color evaluación|Málaga Córdoba León Logroño Cádiz Madrid"
        "|marrón púrpura añil rojo azul café|sí no pequeño débil óptimo",
        "idade município cor situação|Belém Maceió Goiânia Brasília Viçosa Natal"
        "|limão salmão lilás azul púrpura pêssego|sim não médio ótimo péssimo",
        "ålder stad färg utfall|Malmö Göteborg Umeå Västerås Gävle Lund"
        "|röd grön blå grå gul vit|hög låg dålig godkänd underkänd",
    ],
    "cp1253": [
        "ηλικία πόλη χρώμα αποτέλεσμα|Αθήνα Πάτρα Βόλος Λάρισα Χανιά Καβάλα"
        "|κίτρινο λευκό μαύρο κόκκινο μπλε πράσινο|ναι όχι κακό καλό άριστο"
    ],
    "cp1254": [
        "yaş şehir renk sonuç|İstanbul İzmir Muğla Eskişehir Çorum Aydın Ankara"
        "|sarı beyaz kırmızı yeşil mavi gümüş|evet hayır kötü düşük yüksek"
    ],
    "cp932": [
        "年齢 都市 色 結果|東京 大阪 京都 札幌 名古屋 福岡 横浜"
        "|黄色 白 黒 赤 ピンク オレンジ|はい いいえ 合格 不合格 普通"
    ],
    "gbk": [
        "年龄 城市 颜色 结果|北京 上海 广州 深圳 成都 武汉 西安"
        "|青绿 乌黑 浅白 红色 黄色 蓝色|是 否 合格 良好 优秀",
        "重量 学历 性别 类别|本科 硕士 博士 高中 初中 大专|男 女 未知 保密|高 中 低 好 坏",
    ],
    "cp949": [
        "나이 도시 색상 결과|서울 부산 대구 인천 광주 대전 울산"
        "|노랑 흰색 검정 빨강 파랑 초록|예 아니오 합격 불합격 보통"
    ],
    "cp950": [
        "年齡 城市 顏色 結果|台北 高雄 台中 台南 新竹 基隆 嘉義"
        "|黃色 白色 黑色 紅色 藍色 綠色|是 否 合格 良好 優秀"
    ],
    "cp874": [
        "อายุ เมือง สี ผล|กรุงเทพ เชียงใหม่ ภูเก็ต ขอนแก่น สงขลา ระยอง"
        "|เหลือง ขาว ดำ แดง ฟ้า เขียว|ใช่ ไม่ใช่ ดี ผ่าน ปานกลาง"
    ],
    "cp1255": [
        "גיל עיר צבע תוצאה|ירושלים חיפה אילת נתניה אשדוד רחובות"
        "|צהוב לבן שחור אדום כחול ירוק|כן לא טוב רע בינוני"
    ],
    "cp1256": [
        "العمر المدينة اللون النتيجة|القاهرة الرياض بغداد دمشق تونس بيروت"
        "|أصفر أبيض أسود أحمر أزرق أخضر|نعم لا جيد ضعيف ممتاز"
    ],
    "cp1257": [
        "amžius miestas spalva išvada|Šiauliai Klaipėda Panevėžys Telšiai Plungė Kaunas"
        "|žalia mėlyna rožinė balta juoda pilka|taip ne aukštas žemas vidutinė",
        "vecums pilsēta krāsa rezultāts|Rīga Liepāja Jūrmala Cēsis Rēzekne Ogre"
        "|zaļa brūna pelēka rozā balta melna|jā nē vidējs vājš labs",
    ],
}


def tables(page: str, draw: random.Random) -> Iterator[list[list[str]]]:
    """Tables of 10 to 300 rows: a number, and one to three columns of two to four names."""
    while True:
        header, *columns = map(str.split, draw.choice(LANGUAGES[page]).split("|"))
        header = draw.choice([header, ENGLISH.split()])
        chosen = sorted(draw.sample(range(3), draw.randint(1, 3)))
        names = [draw.sample(columns[j], draw.randint(2, 4)) for j in chosen]
        rows = [[header[0], *(header[j + 1] for j in chosen)]]
        for _ in range(draw.choice([10, 20, 50, 100, 300])):
            rows.append([f"{draw.uniform(1, 90):.1f}", *map(draw.choice, names)])
        if not "".join(map("".join, rows)).isascii():
            yield rows


def outcome(rows: list[list[str]], page: str, path: Path) -> str:
    path.write_bytes("".join(",".join(row) + "\r\n" for row in rows).encode(page))
    try:
        table = summarise(path).table
    except InputError:
        return "refused"
    read = {table.label, *table.classes}
    read.update(word for a in table.attributes for word in (a.name, *a.values))
    typed = {*rows[0], *(word for row in rows for word in row[1:])}
    return "right" if read == typed else "garbled"


def main(seed: str = "0") -> None:
    print("| Code page | Right | Garbled | Refused |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for page in LANGUAGES:
            drawn = tables(page, random.Random(seed + page))
            path = Path(folder, "table.csv")
            found = Counter(outcome(next(drawn), page, path) for _ in range(TABLES_PER_PAGE))
            print(f"| {page} | {found['right']} | {found['garbled']} | {found['refused']} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
