package check

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestWhatRussianWindowsWritesIsDecoded(t *testing.T) {
	for _, message := range []string{
		"\"npx\" не является внутренней или внешней\r\nкомандой, исполняемой программой или пакетным файлом.\r\n",
		"Системе не удается найти указанный путь.\r\n",
		"Синтаксическая ошибка в имени файла, имени папки или метке тома.\r\n",
		"Отказано в доступе.\r\n",
		"Не найден указанный модуль.\r\n",
		"Ошибка\r\n",
		"ОШИБКА: нет ключа\r\n",
		"Нет доступа",
		"ConnectionRefusedError: [WinError 10061] Подключение не установлено, т.к. конечный компьютер отверг запрос на подключение\r\n",
		"Traceback (most recent call last):\r\n  File \"C:\\Users\\Иван\\srv.py\", line 3\r\nModuleNotFoundError: No module named 'mcp'\r\n",
		"There is no distribution with the supplied name.\r\n",
	} {
		for name, charset := range charsets {
			written, _ := charset.NewEncoder().String(message)
			for _, written := range []string{written, strings.TrimPrefix(written, "\xff\xfe")} {
				if got := toUTF8(written); got != message {
					t.Errorf("%s: got %q, want %q", name, got, message)
				}
			}
		}
	}
}

func TestEachLineMayHaveItsOwnCodePage(t *testing.T) {
	python, _ := charmap.Windows1251.NewEncoder().String("Нет доступа\n")
	cmd, _ := charmap.CodePage866.NewEncoder().String("Не удается найти указанный файл.\n")
	if got := toUTF8("Запуск ✓\n" + python + cmd); got != "Запуск ✓\nНет доступа\nНе удается найти указанный файл.\n" {
		t.Errorf("got %q", got)
	}
}

func TestOtherOutputIsNotTakenForRussian(t *testing.T) {
	for _, output := range []string{
		"", "Ошибка: нет ключа\n", "Acc\x8as refus\x82.\r\n", "Ung\xfcltiger Schl\xfcssel\n", "Ошибка, обрыв на полусло\xd0",
		"a stray \x00 in a line of plain text, as C programs leave\n", "bad\x00 key\n",
	} {
		if got := toUTF8(output); got != output {
			t.Errorf("%q became %q", output, got)
		}
	}
}

func TestTheTailOfLongUTF16IsReadable(t *testing.T) {
	const line = "Работа не удалась: error 5\r\n"
	written, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(strings.Repeat(line, tailBytes/8))
	var stderr tail
	_, _ = stderr.Write([]byte(written))
	if got := toUTF8(stderr.String()); !strings.HasSuffix(got, line) {
		t.Errorf("ends with %q", got[len(got)-len(line):])
	}
}
