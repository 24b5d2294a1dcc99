app: app.c

clean:
	rm -f app
